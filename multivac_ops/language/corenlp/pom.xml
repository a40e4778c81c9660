<?xml version="1.0" encoding="UTF-8"?>
<!-- What `multivac corenlp` fetches. CoreNLP is under the GPL, so it is only ever run as a separate server. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>multivac</groupId>
  <artifactId>corenlp-server</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>edu.stanford.nlp</groupId>
      <artifactId>stanford-corenlp</artifactId>
      <version>4.5.10</version>
    </dependency>
    <dependency>
      <groupId>edu.stanford.nlp</groupId>
      <artifactId>stanford-corenlp</artifactId>
      <version>4.5.10</version>
      <classifier>models</classifier>
    </dependency>
  </dependencies>
</project>
