<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>weir-spark-udaf</artifactId>
  <name>Weir sketches</name>
  <description>Mergeable sketches, their SQL functions and the aggregate operator.</description>

  <dependencies>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-spark-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.oldest.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- DataSketches runs on Java 25 only behind a class in the newer Spark's Catalyst. -->
          <classpathDependencyExcludes>
            <exclude>org.apache.datasketches:datasketches-memory</exclude>
          </classpathDependencyExcludes>
          <additionalClasspathDependencies>
            <dependency>
              <groupId>org.apache.spark</groupId>
              <artifactId>spark-catalyst_2.13</artifactId>
              <version>${spark.version}</version>
              <exclusions>
                <exclusion>
                  <groupId>*</groupId>
                  <artifactId>*</artifactId>
                </exclusion>
              </exclusions>
            </dependency>
            <dependency>
              <groupId>org.apache.datasketches</groupId>
              <artifactId>datasketches-memory</artifactId>
              <version>3.0.2</version>
            </dependency>
          </additionalClasspathDependencies>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
