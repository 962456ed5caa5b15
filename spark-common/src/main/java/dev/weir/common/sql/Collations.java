package dev.weir.common.sql;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.util.CollationFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** The cases in which Spark treats collated strings differently from plain ones. */
public final class Collations {
  private Collations() {}

  /**
   * Whether {@code type} contains a string with an ICU collation. Spark sorts and groups those with
   * ICU's comparator, and Weir's operators use collation keys. The two disagree: on whether
   * 'Straße' equals 'Strasse' in {@code de_AI}, and on the order of 'dzß' and 'džß' in {@code
   * UNICODE}. Spark's own {@code UTF8_*} collations are consistent with their keys.
   */
  public static boolean containsIcuString(DataType type) {
    if (type instanceof UserDefinedType<?> defined) {
      return containsIcuString(defined.sqlType());
    }
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields()).anyMatch(field -> containsIcuString(field.dataType()));
    }
    if (type instanceof ArrayType array) {
      return containsIcuString(array.elementType());
    }
    if (type instanceof MapType map) {
      return containsIcuString(map.keyType()) || containsIcuString(map.valueType());
    }
    return type instanceof StringType string
        && CollationFactory.PROVIDER_ICU.equals(
            CollationFactory.fetchCollation(string.collationId()).provider);
  }

  /**
   * The indexes of the buffer fields of {@code function} that may point into an input row. Spark's
   * interpreter, which also runs when generated code fails to compile, copies a string into a
   * buffer only if its type is plain {@code STRING}.
   */
  public static int[] findUncopiedBufferFields(AggregateFunction function) {
    StructType buffer = function.aggBufferSchema();
    return IntStream.range(0, buffer.size())
        .filter(index -> isUncopied(buffer.fields()[index].dataType()))
        .toArray();
  }

  private static boolean isUncopied(DataType type) {
    return type instanceof UserDefinedType<?> defined
        ? isUncopied(defined.sqlType())
        : type instanceof StringType && !DataTypes.StringType.equals(type);
  }
}
