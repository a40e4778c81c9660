<?xml version="1.0" encoding="UTF-8"?>
<article xmlns:mml="http://www.w3.org/1998/Math/MathML" article-type="research-article">
  <front>
    <article-meta>
      <title-group><article-title>[Fictional] A household study of a lantern pox vaccine</article-title></title-group>
      <abstract><p>We followed 800 households through one winter. Vaccines reduced transmission within households.</p></abstract>
    </article-meta>
  </front>
  <body>
    <sec>
      <title>Results</title>
      <p>Older age was associated with higher mortality. Handwashing had no effect on transmission.</p>
      <p>Antiviral drugs such as lucerivir shortened illness by two days.</p>
    </sec>
  </body>
</article>
