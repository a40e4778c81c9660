import com.sun.net.httpserver.HttpServer;
import edu.stanford.nlp.pipeline.StanfordCoreNLPServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Properties;
import java.util.concurrent.Executors;

/** CoreNLP's server always listens on every interface. This serves its annotation handler on loopback alone. */
public class LoopbackServer extends StanfordCoreNLPServer {
  LoopbackServer() throws IOException {
    timeoutMilliseconds = 300_000;
    quiet = true;
  }

  /** The arguments are the port and the number of threads. */
  public static void main(String[] arguments) throws IOException {
    int port = Integer.parseInt(arguments[0]);
    int threads = Integer.parseInt(arguments[1]);
    edu.stanford.nlp.util.ArgumentParser.threads = threads;
    HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), port), 0);
    new LoopbackServer().serve(http, threads);
    // The command that started this holds the other end of the pipe, so the server cannot outlive it.
    System.in.read();
    System.exit(0);
  }

  private void serve(HttpServer http, int threads) {
    http.createContext("/", new Handler());
    http.setExecutor(Executors.newFixedThreadPool(threads));
    http.start();
  }

  private class Handler extends CoreNLPHandler {
    Handler() {
      super(new Properties(), request -> true, finished -> {}, null, "/");
    }
  }
}
