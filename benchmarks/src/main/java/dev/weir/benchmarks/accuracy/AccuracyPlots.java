package dev.weir.benchmarks.accuracy;

import java.awt.Color;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.internal.chartpart.Chart;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Draws every family's error against its size, beside its reference, into the PNG file named. */
public final class AccuracyPlots {
  private static final List<Color> COLORS =
      List.of(new Color(0x0072B2), new Color(0xD55E00), new Color(0x009E73));

  private AccuracyPlots() {}

  @SuppressWarnings("rawtypes") // As the encoder declares its list.
  public static void main(String[] args) throws IOException {
    List<Chart> charts = new ArrayList<>();
    Experiment.all().forEach(experiment -> charts.add(chart(experiment)));
    BitmapEncoder.saveBitmap(charts, charts.size() / 2, 2, args[0], BitmapEncoder.BitmapFormat.PNG);
    System.out.println("Drew " + args[0]);
  }

  private static XYChart chart(Experiment experiment) {
    XYChart chart = new XYChart(640, 340);
    chart.setTitle(experiment.title());
    chart.setXAxisTitle("stored bytes");
    chart.setYAxisTitle(experiment.error());
    chart
        .getStyler()
        .setXAxisLogarithmic(true)
        .setYAxisLogarithmic(true)
        .setYAxisDecimalPattern("0.#####")
        .setXAxisDecimalPattern("#,###");
    chart
        .getStyler()
        .setChartBackgroundColor(Color.WHITE)
        .setLegendPosition(Styler.LegendPosition.OutsideE)
        .setLegendBorderColor(Color.WHITE);
    int family = -1;
    for (Curve curve : experiment.curves()) {
      // A reference follows its family, and takes its colour.
      family += curve.isWeirs() ? 1 : 0;
      XYSeries series = measure(experiment, curve, chart);
      series.setMarker(curve.isWeirs() ? SeriesMarkers.CIRCLE : SeriesMarkers.CROSS);
      series.setLineStyle(curve.isWeirs() ? SeriesLines.SOLID : SeriesLines.DASH_DASH);
      series.setLineColor(COLORS.get(family));
      series.setMarkerColor(COLORS.get(family));
    }
    showWholeDecades(chart);
    return chart;
  }

  /** A logarithmic axis is labelled only at powers of ten. */
  private static void showWholeDecades(XYChart chart) {
    Collection<XYSeries> all = chart.getSeriesCollection();
    DoubleSummaryStatistics x = logarithms(all, XYSeries::getXData);
    DoubleSummaryStatistics y = logarithms(all, XYSeries::getYData);
    chart
        .getStyler()
        .setXAxisMin(Math.pow(10, Math.floor(x.getMin())))
        .setXAxisMax(Math.pow(10, Math.ceil(x.getMax())))
        .setYAxisMin(Math.pow(10, Math.floor(y.getMin())))
        .setYAxisMax(Math.pow(10, Math.ceil(y.getMax())));
  }

  private static DoubleSummaryStatistics logarithms(
      Collection<XYSeries> all, Function<XYSeries, double[]> axis) {
    return all.stream()
        .map(axis)
        .flatMapToDouble(Arrays::stream)
        .map(Math::log10)
        .summaryStatistics();
  }

  /** Every curve sees the same seeded inputs. A size with no error has no place on the axis. */
  private static XYSeries measure(Experiment experiment, Curve curve, XYChart chart) {
    int points = curve.sizes().size();
    double[] bytes = new double[points];
    double[] squares = new double[points];
    for (int trial = 0; trial < experiment.trials(); trial++) {
      long[] items = experiment.input().apply(new SplittableRandom(trial));
      var judge = experiment.judge().apply(items);
      for (int i = 0; i < points; i++) {
        Curve.Built built = curve.builder().build(curve.sizes().get(i), items);
        bytes[i] += (double) built.bytes() / experiment.trials();
        squares[i] += judge.applyAsDouble(built.answer()) / experiment.trials();
      }
    }
    List<Double> sizes = new ArrayList<>();
    List<Double> errors = new ArrayList<>();
    for (int i = 0; i < points; i++) {
      if (squares[i] > 0) {
        sizes.add(bytes[i]);
        errors.add(100 * Math.sqrt(squares[i]));
      }
    }
    return chart.addSeries(curve.name(), sizes, errors);
  }
}
