// TOKENS MODEL TOPICS SWEEPS THREADS [SEED STATE]. A line of TOKENS is: tuple, language, word ids.
import cc.mallet.topics.ParallelTopicModel;
import cc.mallet.topics.PolylingualTopicModel;
import cc.mallet.types.*;
import java.nio.file.*;
import java.util.*;

class MalletSampling {
  public static void main(String[] args) throws Exception {
    boolean linked = args[1].equals("doclink");
    int topics = Integer.parseInt(args[2]), sweeps = Integer.parseInt(args[3]);
    Map<String, InstanceList> languages = new TreeMap<>();
    long tokens = 0;
    for (String line : (Iterable<String>) Files.lines(Path.of(args[0]))::iterator) {
      String[] fields = line.split(" ");
      InstanceList documents = languages.computeIfAbsent(linked ? fields[1] : "", l -> new InstanceList(new Alphabet(), null));
      FeatureSequence words = new FeatureSequence(documents.getDataAlphabet(), fields.length);
      for (int i = 2; i < fields.length; i++) words.add(fields[i]);
      documents.add(new Instance(words, null, fields[0], null));
      tokens += words.size();
    }

    // MALLET's alpha is the sum over topics.
    long nanoseconds;
    double likelihood;
    if (linked) {
      PolylingualTopicModel model = new PolylingualTopicModel(topics, 0.1 * topics);
      model.setRandomSeed(args.length > 5 ? Integer.parseInt(args[5]) : 1);
      model.addInstances(languages.values().toArray(new InstanceList[0]));
      model.setTopicDisplay(0, 0);
      model.setOptimizeInterval(0);
      long start = System.nanoTime();
      // This model runs one sweep more than requested.
      model.estimate(sweeps - 1);
      nanoseconds = System.nanoTime() - start;
      likelihood = model.modelLogLikelihood();
      if (args.length > 6) model.printState(Path.of(args[6]).toFile());
    } else {
      ParallelTopicModel model = new ParallelTopicModel(topics, 0.1 * topics, 0.01);
      model.setRandomSeed(1);
      model.addInstances(languages.get(""));
      model.setTopicDisplay(0, 0);
      model.setOptimizeInterval(0);
      model.printLogLikelihood = false;
      model.setNumThreads(Integer.parseInt(args[4]));
      model.setNumIterations(sweeps);
      long start = System.nanoTime();
      model.estimate();
      nanoseconds = System.nanoTime() - start;
      likelihood = model.modelLogLikelihood();
    }
    System.out.printf(Locale.ROOT, "%n{\"seconds\": %f, \"megabytes\": %s, \"likelihood\": %f}%n",
        nanoseconds / 1e9, readPeakMegabytes(), likelihood / tokens);
  }

  /** Returns null on systems other than Linux. */
  static Double readPeakMegabytes() throws Exception {
    Path status = Path.of("/proc/self/status");
    if (!Files.exists(status)) return null;
    String line = Files.lines(status).filter(l -> l.startsWith("VmHWM")).findFirst().get();
    return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
  }
}
