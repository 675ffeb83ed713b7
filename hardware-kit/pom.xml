<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.gpuprof</groupId>
    <artifactId>gpuprof-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>gpuprof-hardware-kit</artifactId>
  <description>The program that checks gpuprof on a GPU host. Not published.</description>

  <properties>
    <module.name>dev.gpuprof.kit</module.name>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.gpuprof</groupId>
      <artifactId>gpuprof-contract</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.gpuprof</groupId>
      <artifactId>gpuprof-test-kernels</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>
</project>
