<?xml version="1.0" encoding="UTF-8"?>
<article xmlns:mml="http://www.w3.org/1998/Math/MathML" article-type="research-article">
  <front>
    <article-meta>
      <title-group><article-title>[Fictional] Reed gnats as the vector of marsh fever</article-title></title-group>
      <abstract><p>Reed gnats transmit marsh fever. Bed nets prevented marsh fever in a trial of forty villages.</p></abstract>
    </article-meta>
  </front>
  <body>
    <sec>
      <title>Background</title>
      <p>Palustria viridis is the cause of marsh fever. Flooding increases the abundance of gnats.</p>
    </sec>
    <sec>
      <title>Results</title>
      <p>Insecticide spraying reduced transmission for one season. There was no association between age and infection.</p>
      <table-wrap>
        <caption><p>Rates measured in the field.</p></caption>
        <table>
          <tr><th>Symbol</th><th>Meaning</th><th>Value</th></tr>
          <tr><td><italic>a</italic></td><td>biting rate</td><td>0.3 per day</td></tr>
          <tr><td>μ</td><td>death rate of gnats</td><td>0.1 per day</td></tr>
        </table>
      </table-wrap>
    </sec>
  </body>
</article>
