<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.perigee</groupId>
  <artifactId>perigee</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>Lua 5.4 with its own native JIT and moving collector, on a stock JDK 25</description>

  <modules>
    <module>runtime-gc</module>
    <module>jit-tier</module>
    <module>truffle-lang</module>
    <module>jmh</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>25</maven.compiler.release>
    <graalvm.version>25.0.5</graalvm.version>
    <jline.version>4.6.0</jline.version>
    <jmh.version>1.37</jmh.version>
    <surefire.version>3.5.6</surefire.version>
    <!-- The same freedoms that lang.jar's manifest and main class arrange, and Jazzer's agent. -->
    <argLine>
      --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
      -Dpolyglot.engine.WarnInterpreterOnly=false -XX:+EnableDynamicAgentLoading
    </argLine>
    <format.action>--dry-run --set-exit-if-changed</format.action>
    <java.sources>target/java-sources.txt</java.sources>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <manifest>
                <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
              </manifest>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>${surefire.version}</version>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>${surefire.version}</version>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <!-- Maven itself may run on an older Java: everything else runs on the JDK found here. -->
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.3.0</version>
        <executions>
          <execution>
            <goals>
              <goal>select-jdk-toolchain</goal>
            </goals>
            <configuration>
              <version>[25,)</version>
              <!-- Without a toolchain the checks below would take whichever java is on PATH. -->
              <useJdk>Never</useJdk>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <compilerArgs>
            <!-- "processing" only reports annotations that no processor claims, such as @Test. -->
            <arg>-Xlint:all,-processing</arg>
            <arg>-Werror</arg>
            <!-- Linking an invokedynamic concatenation costs milliseconds at start-up. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>

      <!-- After "package", which is all that the launcher waits for. -->
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.4.0</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <doclint>none</doclint>
              <quiet>true</quiet>
              <!-- Not from the property, which one module empties. -->
              <release>25</release>
              <detectJavaApiLink>false</detectJavaApiLink>
              <detectOfflineLinks>false</detectOfflineLinks>
            </configuration>
          </execution>
        </executions>
      </plugin>

      <!-- Format and Checkstyle see all modules at once, so they fail before any test has run. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <inherited>false</inherited>
        <executions>
          <execution>
            <id>list-sources</id>
            <phase>post-integration-test</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <pathconvert property="sources" pathsep="${line.separator}">
                  <fileset dir="${project.basedir}" includes="*/src/**/*.java"/>
                  <map from="${project.basedir}${file.separator}" to=""/>
                </pathconvert>
                <echo file="${project.basedir}/${java.sources}" message="${sources}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The tools' own plugins run inside Maven, whose Java may be too old to parse ours. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <inherited>false</inherited>
        <configuration>
          <executable>java</executable>
          <includePluginDependencies>true</includePluginDependencies>
        </configuration>
        <executions>
          <execution>
            <id>format</id>
            <phase>verify</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>
                --add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED
                --add-exports=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED
                --add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED
                --add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED
                --add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED
                --add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED
                --add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED
                -classpath %classpath com.google.googlejavaformat.java.Main
                ${format.action} @${java.sources}
              </commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <id>checkstyle</id>
            <phase>verify</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>
                -classpath %classpath com.puppycrawl.tools.checkstyle.Main
                -c config/checkstyle.xml @${java.sources}
              </commandlineArgs>
            </configuration>
          </execution>
        </executions>
        <dependencies>
          <dependency>
            <groupId>com.google.googlejavaformat</groupId>
            <artifactId>google-java-format</artifactId>
            <version>1.36.1</version>
          </dependency>
          <dependency>
            <groupId>com.puppycrawl.tools</groupId>
            <artifactId>checkstyle</artifactId>
            <version>13.11.0</version>
          </dependency>
        </dependencies>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- "mvn -N -Pformat" reformats every Java file in place, then runs Checkstyle. -->
    <profile>
      <id>format</id>
      <properties>
        <format.action>--replace</format.action>
      </properties>
      <build>
        <defaultGoal>verify</defaultGoal>
      </build>
    </profile>
  </profiles>
</project>
