<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>weir-compatibility-tests</artifactId>
  <name>Weir compatibility tests</name>
  <description>Spark's SQL test files, TPC-DS and TPC-H, with the plugin on and off.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <spark.tests.directory>${project.build.directory}/spark-tests</spark.tests.directory>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.trino.tpcds</groupId>
      <artifactId>tpcds</artifactId>
      <version>1.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- Not a dependency: the jar registers services that need Spark's other test jars. -->
            <id>spark-tests</id>
            <phase>generate-test-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.spark</groupId>
                  <artifactId>spark-sql_2.13</artifactId>
                  <version>${spark.version}</version>
                  <classifier>tests</classifier>
                </artifactItem>
              </artifactItems>
              <includes>sql-tests/inputs/**,sql-tests/results/**,test-data/**,tpcds/*,tpch/*,test/**/MyDoubleAvg.class</includes>
              <outputDirectory>${spark.tests.directory}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Queries are tiny, so C2 would only take a core. Spark's expected results assume this time zone and locale. -->
          <argLine>"@${spark.jvm.options}" -Xms1g -Xmx3g -Xss4m -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Duser.timezone=America/Los_Angeles -Duser.language=en -Duser.country=US</argLine>
          <forkCount>2</forkCount>
          <additionalClasspathElements>
            <!-- Several files load MyDoubleAvg with CREATE FUNCTION. -->
            <additionalClasspathElement>${spark.tests.directory}</additionalClasspathElement>
          </additionalClasspathElements>
          <systemPropertyVariables>
            <weir.sparkTestsDirectory>${spark.tests.directory}</weir.sparkTestsDirectory>
            <log4j2.configurationFile>classpath:dev/weir/jobs/log4j2.properties</log4j2.configurationFile>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
