<?xml version="1.0" encoding="UTF-8"?>
<article xmlns:mml="http://www.w3.org/1998/Math/MathML" article-type="research-article">
  <front>
    <article-meta>
      <title-group><article-title>[Fictional] Humidity and the seasons of lantern pox</article-title></title-group>
      <abstract><p>Lantern pox peaks in the dry season. Higher humidity reduced transmission in all six districts.</p></abstract>
    </article-meta>
  </front>
  <body>
    <sec>
      <title>Model</title>
      <p>The infectious share follows
        <disp-formula><mml:math>
          <mml:mfrac><mml:mrow><mml:mi>d</mml:mi><mml:mi>I</mml:mi></mml:mrow><mml:mrow><mml:mi>d</mml:mi><mml:mi>t</mml:mi></mml:mrow></mml:mfrac>
          <mml:mo>=</mml:mo><mml:mi>β</mml:mi><mml:mo>(</mml:mo><mml:mn>1</mml:mn><mml:mo>−</mml:mo><mml:mi>I</mml:mi><mml:mo>)</mml:mo><mml:mi>I</mml:mi>
          <mml:mo>−</mml:mo><mml:mi>γ</mml:mi><mml:mi>I</mml:mi>
        </mml:math></disp-formula>
        where <inline-formula><mml:math><mml:mi>β</mml:mi></mml:math></inline-formula> is the transmission rate.</p>
      <table-wrap>
        <caption><p>Fitted parameters.</p></caption>
        <table>
          <tr><th>Symbol</th><th>Meaning</th><th>Value</th></tr>
          <tr><td>β</td><td>transmission rate</td><td>0.3 per day</td></tr>
          <tr><td>γ</td><td>recovery rate</td><td>0.2 per day</td></tr>
        </table>
      </table-wrap>
    </sec>
  </body>
</article>
