package dev.weir.compatibility;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.catalyst.encoders.ExpressionEncoder;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import scala.Function1;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** The tables, functions and settings that Spark's SQL test files expect from their runner. */
final class SqlFileFixtures {
  private static final String WISCONSIN_SCHEMA =
      """
      unique1 INT, unique2 INT, two INT, four INT, ten INT, twenty INT, hundred INT, thousand INT,
      twothousand INT, fivethous INT, tenthous INT, odd INT, even INT,
      stringu1 STRING, stringu2 STRING, string4 STRING\
      """;

  private static final Map<String, String> COMMON_SETTINGS =
      Map.of(
          "spark.sql.datetime.java8API.enabled", "true",
          "spark.sql.collation.schemaLevel.enabled", "true",
          "spark.sql.timeType.enabled", "true",
          "spark.sql.timestampNanosTypes.enabled", "true",
          // Otherwise the optimizer evaluates many queries itself.
          "spark.sql.optimizer.excludedRules",
              "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation",
          // Compiling a tiny query costs more than interpreting it. The second pass compiles.
          "spark.sql.codegen.wholeStage", "false",
          "spark.sql.codegen.factoryMode", "NO_CODEGEN");

  private final SparkSession spark;
  private final Path dataDirectory;
  private final Map<String, String> schemaByTable = new LinkedHashMap<>();

  /** Writes the data of the shared tables to {@code dataDirectory}. */
  SqlFileFixtures(SparkSession spark, Path dataDirectory) {
    this.spark = spark;
    this.dataDirectory = dataDirectory;
    writeTable("testdata", spark.sql("SELECT int(id) key, string(id) value FROM range(1, 101)"));
    writeTable(
        "arraydata",
        spark.sql(
            """
            SELECT arraycol, array(arraycol) nestedarraycol
            FROM VALUES (array(1, 2, 3)), (array(2, 3, 4)) t(arraycol)\
            """));
    writeTable(
        "mapdata",
        spark.sql(
            """
            SELECT map_from_entries(transform(sequence(1, 6 - int(id)), k -> (k, chr(96 + k) || id)))
              AS mapcol
            FROM range(1, 6)\
            """));
    writeTable("aggtest", readPostgresData("agg.data", "a INT, b FLOAT"));
    writeTable("onek", readPostgresData("onek.data", WISCONSIN_SCHEMA));
    writeTable("tenk1", readPostgresData("tenk.data", WISCONSIN_SCHEMA));
  }

  /** Returns a new session for {@code file}, on a catalog that contains only the shared tables. */
  SparkSession createSession(SqlFile file) {
    spark.catalog().clearCache();
    spark.newSession().sessionState().catalog().reset();
    SparkSession session = spark.newSession();
    SparkSession.setActiveSession(session);
    COMMON_SETTINGS.forEach(session.conf()::set);
    schemaByTable.forEach((table, schema) ->
        session.sql(
            "CREATE TABLE %s (%s) USING parquet LOCATION '%s'"
                .formatted(table, schema, dataDirectory.resolve(table).toUri())));
    String name = file.name();
    if (name.startsWith("udf/")) {
      session
          .sessionState()
          .functionRegistry()
          .createOrReplaceTempFunction("udf", SqlFileFixtures::buildIdentityUdf, "scala_udf");
    }
    if (name.startsWith("udaf/")) {
      session.udf().register("udaf", functions.udaf(new NonNullCount(), Encoders.STRING()));
    }
    if (name.contains("postgreSQL/")) {
      registerPostgresFunctions(session);
      session.conf().set("spark.sql.legacy.interval.enabled", true);
    }
    if (name.startsWith("timestampNTZ/")) {
      session.conf().set("spark.sql.timestampType", "TIMESTAMP_NTZ");
    }
    if (name.equals("pipe-operators.sql")) {
      TpcdsData.createEmptyTables(session);
    }
    session.conf().set("spark.sql.ansi.enabled", !name.startsWith("nonansi/"));
    file.getSettings().forEach(session.conf()::set);
    return session;
  }

  private Dataset<Row> readPostgresData(String fileName, String schema) {
    Path path = SparkSuite.SPARK_TESTS.resolve("test-data/postgresql").resolve(fileName);
    return spark.read().schema(schema).option("delimiter", "\t").csv(path.toString());
  }

  private void writeTable(String table, Dataset<Row> rows) {
    rows.coalesce(1).write().parquet(dataDirectory.resolve(table).toString());
    schemaByTable.put(table, rows.schema().asNullable().toDDL());
  }

  private static void registerPostgresFunctions(SparkSession session) {
    UDF2<Boolean, Boolean, Boolean> equal = (a, b) -> (a == null || b == null) ? null : a.equals(b);
    UDF2<Boolean, Boolean, Boolean> xor = (a, b) -> (a == null || b == null) ? null : a ^ b;
    UDF1<String, String> identity = value -> value;
    session.udf().register("booleq", equal, DataTypes.BooleanType);
    session.udf().register("boolne", xor, DataTypes.BooleanType);
    session.udf().register("vol", identity, DataTypes.StringType);
  }

  /** The files' {@code udf} passes its argument through a function on strings, and casts back. */
  private static Expression buildIdentityUdf(Seq<Expression> arguments) {
    Expression argument = arguments.head();
    Expression asString = new Cast(argument, DataTypes.StringType, Option.empty());
    Expression call =
        new ScalaUDF(
            (Function1<Object, Object> & Serializable) value -> value,
            DataTypes.StringType,
            CollectionConverters.asScala(List.of(asString)).toSeq(),
            CollectionConverters.asScala(List.<Option<ExpressionEncoder<?>>>of()).toSeq(),
            Option.empty(),
            Option.apply("udf"),
            /* nullable= */ true,
            /* udfDeterministic= */ true);
    return new Cast(call, argument.dataType(), Option.empty());
  }

  /** The JVM equivalent of the files' {@code udaf}, which Spark's runner implements in pandas. */
  private static final class NonNullCount extends Aggregator<String, Integer, Integer> {
    private static final long serialVersionUID = 1L;

    @Override
    public Integer zero() {
      return 0;
    }

    @Override
    public Integer reduce(Integer count, String value) {
      return count + (value == null ? 0 : 1);
    }

    @Override
    public Integer merge(Integer left, Integer right) {
      return left + right;
    }

    @Override
    public Integer finish(Integer count) {
      return count;
    }

    @Override
    public Encoder<Integer> bufferEncoder() {
      return Encoders.INT();
    }

    @Override
    public Encoder<Integer> outputEncoder() {
      return Encoders.INT();
    }
  }
}
