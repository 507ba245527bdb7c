<!-- Builds nothing: it only names the libraries that bench/baseline/build fetches. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>jwarp</groupId>
  <artifactId>bench-libraries</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-generator-annprocess</artifactId>
      <version>1.37</version>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda</artifactId>
      <version>12.6.0</version>
      <!-- Its own choice of natives depends on a profile, which a dependency does not get. -->
      <exclusions>
        <exclusion>
          <groupId>org.jcuda</groupId>
          <artifactId>jcuda-natives</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda-natives</artifactId>
      <version>12.6.0</version>
      <classifier>linux-x86_64</classifier>
    </dependency>
  </dependencies>
</project>
