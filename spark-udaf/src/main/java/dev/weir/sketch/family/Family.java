package dev.weir.sketch.family;

import dev.weir.sketch.format.SketchException;
import dev.weir.sketch.item.ItemKind;
import dev.weir.sketch.item.ItemType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The one description of a sketch family. The SQL builder, its help, the typed aggregator, the
 * reference page and the contract tests are all derived from it.
 *
 * @param id stands in stored sketches, so it never changes
 * @param name the family in {@code sketch_info} and in messages
 * @param function the builder's name in SQL
 * @param summary what it is for and what it guarantees
 * @param arguments the builder's arguments after the item: parameter names and {@code weight}
 * @param parameters its constants, in the order of {@code arguments}
 * @param itemUse the items that it takes
 * @param weighting the weights that it takes
 * @param answers what can be asked of it
 * @param laws what its merge guarantees beyond the error bounds
 * @param example a query and its result
 * @param layout what the parameters come to; sketches merge if that is equal, whatever they were
 * @param algorithm makes an empty sketch, or refuses parameters that are too much together
 * @param digests makes its {@link Digest}
 */
public record Family(
    int id,
    String name,
    String function,
    String summary,
    List<String> arguments,
    List<Parameter> parameters,
    ItemUse itemUse,
    Weighting weighting,
    List<Answer> answers,
    Set<Law> laws,
    Example example,
    Function<Shape, ?> layout,
    Function<Shape, Summary> algorithm,
    Digest.Factory digests) {

  /** The name of the argument that gives each row's weight. */
  public static final String WEIGHT = "weight";

  /** A guarantee of a family's merge. */
  public enum Law {
    /** The same items give the same bytes under any order, partitioning or merge tree. */
    ORDER_FREE,
    /** Items that come again change nothing. */
    IDEMPOTENT
  }

  public static Builder describe(int id, String name, String function, String summary) {
    return new Builder(id, name, function, summary);
  }

  /** The parameters' values: those given by name, checked, and defaults for the rest. */
  public List<Number> values(Map<String, ?> given) {
    List<String> names = parameters.stream().map(Parameter::name).toList();
    for (String key : given.keySet()) {
      if (!names.contains(key)) {
        throw new SketchException(
            "there is no parameter %s. The parameters are %s."
                .formatted(key, String.join(", ", names)));
      }
    }
    return parameters.stream()
        .map(p -> given.containsKey(p.name()) ? p.check(given.get(p.name())) : p.defaultValue())
        .toList();
  }

  /** The shape of sketches with these {@link #values} and this kind of item. */
  public Shape shape(List<Number> values, ItemKind kind) {
    if (!itemUse.accepts(kind)) {
      String remedy =
          kind.type() == ItemType.BINARY ? "Combine sketches with sketch_merge." : "Cast them.";
      throw new SketchException(
          "the items must be %s, but are %s. %s".formatted(itemUse.description(), kind, remedy));
    }
    // Widths format returned items, and a decimal's scale tells whether its double is exact.
    // Elsewhere they would give equal sketches different bytes.
    boolean needsWidths = itemUse == ItemUse.KEPT || itemUse.takesAsDouble(kind);
    return new Shape(this, needsWidths ? kind : kind.withoutWidths(), values);
  }

  @Override
  public String toString() {
    return function;
  }

  /** Collects a description. Parameters and the weight are given in their order in SQL. */
  public static final class Builder {
    private final int id;
    private final String name;
    private final String function;
    private final String summary;
    private final List<String> arguments = new ArrayList<>();
    private final List<Parameter> parameters = new ArrayList<>();
    private ItemUse itemUse = ItemUse.HASHED;
    private Weighting weighting = Weighting.NONE;
    private List<Answer> answers = List.of();
    private Set<Law> laws = Set.of();
    private Example example;

    /** Equal to no other shape's, which leaves each parameter to its own rule. */
    private Function<Shape, ?> layout = shape -> shape;

    private Builder(int id, String name, String function, String summary) {
      this.id = id;
      this.name = name;
      this.function = function;
      this.summary = summary;
    }

    public Builder items(ItemUse use) {
      itemUse = use;
      return this;
    }

    public Builder parameter(Parameter parameter) {
      arguments.add(parameter.name());
      parameters.add(parameter);
      return this;
    }

    public Builder weight(Weighting allowed) {
      arguments.add(WEIGHT);
      weighting = allowed;
      return this;
    }

    public Builder answers(Answer... all) {
      answers = List.of(all);
      return this;
    }

    public Builder laws(Law... all) {
      laws = Set.of(all);
      return this;
    }

    public Builder example(String query, String result) {
      example = new Example(query, result);
      return this;
    }

    public Builder layout(Function<Shape, ?> ofShape) {
      layout = ofShape;
      return this;
    }

    public Family build(Function<Shape, Summary> algorithm, Digest.Factory digests) {
      return new Family(
          id,
          name,
          function,
          summary,
          List.copyOf(arguments),
          List.copyOf(parameters),
          itemUse,
          weighting,
          answers,
          laws,
          example,
          layout,
          algorithm,
          digests);
    }
  }
}
