package dev.weir.jobs.input;

import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.input.sql.ColumnContext;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.StringType;

/**
 * A column of text, and the types that no value has yet ruled out. It is read as the first.
 *
 * @param contexts the contexts to validate the values for
 * @param profile the statistics of the sample. A task adds suspect values to its own copy.
 */
record TextColumn(
    String name, List<TextType> candidates, Set<ColumnContext> contexts, ValueProfile profile)
    implements Serializable {
  boolean sorted() {
    return contexts.contains(ColumnContext.ORDER);
  }

  TextType type() {
    return candidates.get(0);
  }

  boolean isText() {
    return type().equals(TextType.TEXT);
  }

  boolean mayBe(Class<? extends DataType> kind) {
    return candidates.stream().map(TextType::type).anyMatch(kind::isInstance);
  }

  /** This column without the types that a value rules out, which may leave none. */
  TextColumn admitting(String text, TextValues values) {
    return new TextColumn(
        name,
        candidates.stream().filter(type -> values.parser(type).apply(text) != null).toList(),
        contexts,
        profile);
  }

  /** The same for a value of the row last read, which is a mistake if it cannot be read. */
  TextColumn admitting(String text, TextValues values, Records records) {
    TextColumn after = admitting(text, values);
    if (after.candidates.isEmpty()) {
      throw records.mistake(
          holds(text) + ", which is not " + expected() + ". " + TextValues.remedy(text));
    }
    if (sorted() && after.isText() && !isText() && values.isAmbiguous(text)) {
      throw records.mistake(
          holds(text)
              + ". "
              + TextValues.remedy(text)
              + " To sort it as text, declare it STRING with --schema.");
    }
    return after;
  }

  /** Adds a value of the row last read to the profile. */
  void addToProfile(String text, TextValues values, Records records) {
    profile.add(text, values.isNumber(text) || (sorted() && values.isDate(text)), records::place);
  }

  /** The contexts in which the current type could give a wrong result. */
  Set<ColumnContext> getRiskyContexts() {
    Set<ColumnContext> risky = new HashSet<>(contexts);
    if (!isText()) {
      risky.remove(ColumnContext.ORDER);
    }
    if (type().type() instanceof DatetimeType) {
      risky.removeAll(Set.of(ColumnContext.DATE, ColumnContext.EPOCH));
    }
    if (!mayBe(StringType.class) || mayBe(DoubleType.class)) {
      risky.remove(ColumnContext.KEY);
    }
    return risky;
  }

  /**
   * This column with fractions that are not taken for codes or addresses, as 1.234.567 might be.
   */
  TextColumn takingAnyFraction() {
    List<TextType> types =
        candidates.stream()
            .map(type ->
                type.spelling() == TextType.Spelling.NOT_CODES && type.type() instanceof DoubleType
                    ? new TextType(type.type(), TextType.Spelling.ANY, type.keyScale())
                    : type)
            .toList();
    return new TextColumn(name, types, contexts, profile);
  }

  /** Whether a candidate type could merge two spellings that the job needs distinct. */
  boolean mayMergeKeys() {
    boolean numeric = sorted() || contexts.contains(ColumnContext.NUMBER);
    return (contexts.contains(ColumnContext.KEY)
            || (contexts.contains(ColumnContext.STORED) && !numeric))
        && candidates.contains(TextType.TEXT)
        && candidates.stream().anyMatch(TextType::mergesFractions);
  }

  /** This column without the candidate types that merge spellings. */
  TextColumn excludeMergingTypes() {
    return new TextColumn(
        name,
        candidates.stream().filter(type -> !type.mergesFractions()).toList(),
        contexts,
        profile);
  }

  /** Says that the column holds a value, for a message. */
  String holds(String text) {
    return "Column " + Mistake.excerpt(name) + " holds " + Mistake.quoted(text);
  }

  private String expected() {
    if (mayBe(DoubleType.class)) {
      return mayBe(DatetimeType.class) ? "a number or a date" : "a number";
    }
    return candidates.size() > 1 ? "a date" : "of type " + type().type().sql();
  }
}
