package dev.weir.jobs.sql;

import dev.weir.jobs.core.Locations;
import dev.weir.jobs.core.Mistake;
import dev.weir.jobs.core.Scratch;
import dev.weir.jobs.core.Session;
import dev.weir.jobs.input.InputFiles;
import dev.weir.jobs.input.TableLogs;
import dev.weir.jobs.output.OverlapCheck;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/**
 * Rejects a statement that would lose data or read a table's deleted rows, just before it runs. As
 * an optimizer rule it sees every command with its names resolved, also those nested in scripts and
 * in EXECUTE IMMEDIATE.
 */
public final class StatementGuard extends Rule<LogicalPlan> {
  private final SparkSession spark;
  private final CommandPaths commandPaths;
  private final List<InputFiles> inputs = new ArrayList<>();

  private StatementGuard(SparkSession spark) {
    this.spark = spark;
    commandPaths = new CommandPaths(spark.sessionState().catalog());
  }

  /** Adds a guard to {@code spark} for the rest of the session. */
  public static StatementGuard install(SparkSession spark) {
    StatementGuard guard = new StatementGuard(spark);
    List<Rule<LogicalPlan>> rules =
        new ArrayList<>(CollectionConverters.asJava(spark.experimental().extraOptimizations()));
    rules.add(guard);
    spark.experimental().extraOptimizations_$eq(CollectionConverters.asScala(rules).toList());
    return guard;
  }

  /** Protects the files of a {@code --table}, which Spark's plan may not show. */
  public void protectInput(InputFiles input) {
    inputs.add(input);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    Configuration conf = spark.sparkContext().hadoopConfiguration();
    plan.foreach(node -> {
      CommandPaths.findDeclaredLocation(node).ifPresent(this::requireDurableLocation);
      try {
        requireInputsRetained(node);
        TableLogs.requireOutsideTables(CommandPaths.listUnmanagedScanFiles(node), conf);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return BoxedUnit.UNIT;
    });
    return plan;
  }

  private void requireInputsRetained(LogicalPlan command) throws IOException {
    for (URI location : commandPaths.listDeletedLocations(command)) {
      Configuration conf = spark.sessionState().newHadoopConf();
      Path path = new Path(location);
      path = path.getFileSystem(conf).makeQualified(path);
      OverlapCheck check = new OverlapCheck("Writing to " + Locations.show(path), path, conf);
      for (InputFiles input : inputs) {
        check.requireDisjoint(input, CommandPaths.getOutputExtension(command), true);
      }
      check.requireNotContaining(CommandPaths.listFilesReadAfterDeletion(command));
    }
  }

  /** Spark resolves a relative location against its warehouse, which may end with the job. */
  private void requireDurableLocation(Path location) {
    if (location.toUri().getAuthority() != null || !Session.endsWithJob(spark)) {
      return;
    }
    java.nio.file.Path warehouse =
        Locations.onDisk(new Path(spark.conf().get("spark.sql.warehouse.dir")));
    java.nio.file.Path resolved = warehouse.resolve(Locations.onDisk(location)).normalize();
    if (resolved.startsWith(warehouse) || Scratch.containsPath(resolved)) {
      throw new Mistake(
          "LOCATION '%s' is relative, so its files would end with the job. Give an absolute path."
              .formatted(warehouse.relativize(resolved)));
    }
  }
}
