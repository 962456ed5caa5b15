package dev.weir.jobs.input;

import dev.weir.jobs.core.Failures;
import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of files in which a number has grown wider. Spark reads INT as BIGINT when told to,
 * but does not merge the two. Files are halved until it merges them, as most agree with the next.
 */
final class WidestTypes {
  /** In each list, a type holds every value of those before it. */
  private static final List<List<DataType>> WIDENINGS =
      List.of(
          List.of(
              DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType),
          List.of(DataTypes.FloatType, DataTypes.DoubleType));

  private final Function<List<Path>, StructType> sparksMerge;

  WidestTypes(Function<List<Path>, StructType> sparksMerge) {
    this.sparksMerge = sparksMerge;
  }

  private StructType of(List<Path> files) {
    return unlessClash(() -> sparksMerge.apply(files)).orElseGet(() -> ofClashing(files));
  }

  /** The columns of files that Spark has failed to merge. */
  StructType ofClashing(List<Path> files) {
    List<Path> earlier = firstHalf(files);
    List<Path> later = secondHalf(files);
    Map<String, StructField> united = new LinkedHashMap<>();
    for (StructField field : of(earlier).fields()) {
      united.put(key(field), field);
    }
    for (StructField field : of(later).fields()) {
      united.merge(
          key(field),
          field,
          (old, added) -> wider(old, added).orElseThrow(() -> clash(old, earlier, added, later)));
    }
    return DataTypes.createStructType(List.copyOf(united.values()));
  }

  private static Optional<StructField> wider(StructField a, StructField b) {
    for (List<DataType> types : WIDENINGS) {
      if (types.contains(a.dataType()) && types.contains(b.dataType())) {
        return Optional.of(types.indexOf(a.dataType()) < types.indexOf(b.dataType()) ? b : a);
      }
    }
    return unlessClash(
        () -> new StructType().add(a).merge(new StructType().add(b), false).apply(0));
  }

  private Mistake clash(StructField a, List<Path> earlier, StructField b, List<Path> later) {
    return new Mistake(
        "Column %s is %s in %s, but %s in %s. Give it one type in all files, or read them apart."
            .formatted(
                Mistake.excerpt(a.name()),
                a.dataType().sql(),
                Locations.show(fileWith(a, earlier)),
                b.dataType().sql(),
                Locations.show(fileWith(b, later))));
  }

  private Path fileWith(StructField field, List<Path> files) {
    if (files.size() == 1) {
      return files.get(0);
    }
    boolean inFirst = Arrays.asList(of(firstHalf(files)).fields()).contains(field);
    return fileWith(field, inFirst ? firstHalf(files) : secondHalf(files));
  }

  /** Empty if Spark cannot merge two types. */
  static <T> Optional<T> unlessClash(Supplier<T> merge) {
    try {
      return Optional.of(merge.get());
    } catch (Exception failure) {
      if (Failures.findCondition(failure, "CANNOT_MERGE").isEmpty()) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  private static String key(StructField field) {
    return field.name().toLowerCase(Locale.ROOT);
  }

  private static List<Path> firstHalf(List<Path> files) {
    return files.subList(0, files.size() / 2);
  }

  private static List<Path> secondHalf(List<Path> files) {
    return files.subList(files.size() / 2, files.size());
  }
}
