package dev.weir.jobs.sql;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.OptionConverters.toJava;

import dev.weir.jobs.core.Locations;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedNamespace;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.CreateNamespace;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.sources.DataSourceRegister;
import scala.Option;

/**
 * Finds the paths that an analyzed command deletes, reads or declares. Commands are matched by node
 * name and their fields read by name, because Hive's are not on the class path of every Spark.
 */
final class CommandPaths {
  private final SessionCatalog catalog;

  CommandPaths(SessionCatalog catalog) {
    this.catalog = catalog;
  }

  /**
   * Returns the locations in which {@code command} may delete or move files. INSERT OVERWRITE
   * DIRECTORY with a data source, and CREATE TABLE AS SELECT, run a nested insert that is covered.
   */
  List<URI> listDeletedLocations(LogicalPlan command) {
    if (command instanceof InsertIntoHadoopFsRelationCommand insert) {
      return insert.mode() != SaveMode.Overwrite
          ? List.of()
          : listLocations(insert.outputPath().toUri(), toJava(insert.catalogTable()));
    }
    return switch (command.nodeName()) {
      case "InsertIntoHiveDirCommand" -> {
        URI location = getField(command, "storage", CatalogStorageFormat.class).locationUri().get();
        yield List.of(resolveIfLocal(command, new Path(location)));
      }
      case "InsertIntoHiveTable" ->
          getField(command, "overwrite", Boolean.class)
              ? listLocations(getField(command, "table", CatalogTable.class))
              : List.of();
      case "LoadDataCommand" -> listLoadLocations(command);
      case "TruncateTableCommand",
          "DropTableCommand",
          "AlterTableDropPartitionCommand",
          "AlterTableRenamePartitionCommand" ->
          listManagedLocations(getField(command, "tableName", TableIdentifier.class));
      case "AlterTableRenameCommand" ->
          listManagedLocations(getField(command, "oldName", TableIdentifier.class));
      case "DropTable" ->
          getField(command, "child", LogicalPlan.class) instanceof ResolvedIdentifier table
                  && isSessionCatalog(table.catalog())
                  && table.identifier().namespace().length == 1
              ? listManagedLocations(
                  new TableIdentifier(
                      table.identifier().name(), Option.apply(table.identifier().namespace()[0])))
              : List.of();
      case "DropDatabaseCommand" ->
          listDatabaseLocations(getField(command, "databaseName", String.class));
      case "DropNamespace" ->
          getField(command, "namespace", LogicalPlan.class) instanceof ResolvedNamespace database
                  && isSessionCatalog(database.catalog())
                  && database.namespace().size() == 1
              ? listDatabaseLocations(database.namespace().head())
              : List.of();
      default -> List.of();
    };
  }

  /** Returns the files that {@code command} scans after it has emptied its whole output. */
  static List<Path> listFilesReadAfterDeletion(LogicalPlan command) {
    if (!(command instanceof InsertIntoHadoopFsRelationCommand insert)
        || insert.partitionColumns().nonEmpty()) {
      return List.of();
    }
    return Stream.concat(Stream.of(command), asJava(command.subqueriesAll()).stream())
        .flatMap(plan -> asJava(plan.collectLeaves()).stream())
        .flatMap(leaf ->
            leaf instanceof LogicalRelation scan
                    && scan.relation() instanceof HadoopFsRelation files
                ? listFiles(files).stream()
                : Stream.empty())
        .toList();
  }

  /**
   * Returns the files that {@code node} scans, if a directory listing chose them. The connectors of
   * table formats have their own file indexes.
   */
  static List<Path> listUnmanagedScanFiles(LogicalPlan node) {
    return node instanceof LogicalRelation scan
            && scan.relation() instanceof HadoopFsRelation files
            && files.location().getClass() == InMemoryFileIndex.class
        ? listFiles(files)
        : List.of();
  }

  private static List<Path> listFiles(HadoopFsRelation relation) {
    return Arrays.stream(relation.inputFiles()).map(file -> new Path(URI.create(file))).toList();
  }

  /** Returns the extension of the files that {@code command} writes, or "" if it is unknown. */
  static String getOutputExtension(LogicalPlan command) {
    return command instanceof InsertIntoHadoopFsRelationCommand insert
            && insert.fileFormat() instanceof DataSourceRegister format
        ? format.shortName()
        : "";
  }

  /** Returns the LOCATION of the table or database that {@code command} creates. */
  static Optional<Path> findDeclaredLocation(LogicalPlan command) {
    return switch (command.nodeName()) {
      case "CreateDataSourceTableCommand", "CreateDataSourceTableAsSelectCommand" ->
          findLocation(getField(command, "table", CatalogTable.class).storage());
      case "CreateTableLikeCommand" ->
          findLocation(getField(command, "fileFormat", CatalogStorageFormat.class));
      case "CreateNamespace" ->
          toJava(((CreateNamespace) command).properties().get("location")).map(Path::new);
      default -> Optional.empty();
    };
  }

  private static Optional<Path> findLocation(CatalogStorageFormat storage) {
    return toJava(storage.locationUri()).map(Path::new);
  }

  /** LOAD DATA with OVERWRITE empties the table. */
  private List<URI> listLoadLocations(LogicalPlan command) {
    return getField(command, "isOverwrite", Boolean.class)
        ? findTable(getField(command, "table", TableIdentifier.class))
            .map(this::listLocations)
            .orElse(List.of())
        : List.of();
  }

  private static URI resolveIfLocal(LogicalPlan command, Path path) {
    return getField(command, "isLocal", Boolean.class)
        ? java.nio.file.Path.of(path.toUri().getPath()).toUri()
        : path.toUri();
  }

  /** Spark deletes and moves the files of managed tables only. */
  private List<URI> listManagedLocations(TableIdentifier name) {
    return findTable(name)
        .filter(table -> table.tableType().equals(CatalogTableType.MANAGED()))
        .map(this::listLocations)
        .orElse(List.of());
  }

  private Optional<CatalogTable> findTable(TableIdentifier name) {
    return catalog.isTempView(name) || catalog.tableExists(name)
        ? Optional.of(catalog.getTempViewOrPermanentTableMetadata(name))
        : Optional.empty();
  }

  private List<URI> listDatabaseLocations(String database) {
    if (!catalog.databaseExists(database)) {
      return List.of();
    }
    List<URI> locations = new ArrayList<>();
    locations.add(catalog.getDatabaseMetadata(database).locationUri());
    asJava(catalog.listTables(database)).forEach(t -> locations.addAll(listManagedLocations(t)));
    return List.copyOf(locations);
  }

  private List<URI> listLocations(CatalogTable table) {
    return listLocations(table.location(), Optional.of(table));
  }

  /** Returns {@code directory}, and the locations of the partitions of {@code table} outside it. */
  private List<URI> listLocations(URI directory, Optional<CatalogTable> table) {
    Stream<URI> partitions =
        table.stream()
            .filter(t -> t.partitionColumnNames().nonEmpty() && catalog.tableExists(t.identifier()))
            .flatMap(t -> asJava(catalog.listPartitions(t.identifier(), Option.empty())).stream())
            .flatMap(partition -> toJava(partition.storage().locationUri()).stream())
            .filter(location -> !Locations.holds(new Path(directory), new Path(location)));
    return Stream.concat(Stream.of(directory), partitions).toList();
  }

  private static boolean isSessionCatalog(CatalogPlugin plugin) {
    return plugin.name().equals("spark_catalog");
  }

  private static <T> T getField(LogicalPlan command, String name, Class<T> type) {
    return type.cast(command.productElement(command.productElementNames().indexOf(name)));
  }
}
