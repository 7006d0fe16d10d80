import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.DecimalFormat;
import java.util.*;
import java.util.stream.Collectors;

/** Uses what first courses use, so that the library's classes for it go into a class archive. */
public final class Training {
    private enum Kind { SMALL, LARGE }

    private interface Shape {
        double area();
    }

    private Training() {}

    public static void main(String[] arguments) throws IOException {
        Scanner in = new Scanner("1 2 3.5 a b\n");
        int count = in.nextInt();
        long big = in.nextLong();
        double real = in.nextDouble();
        String word = in.next() + in.nextLine();
        boolean hasMore = in.hasNextInt() || new Scanner(System.in).hasNextLine();
        char letter = word.toUpperCase().trim().charAt(0);

        // Each mix of types in a concatenation has classes of its own.
        String[] joined = {
            "a" + count, count + "a", "a" + count + "b", "a" + count + "b" + count,
            "a" + count + "b" + count + "c" + count, "a" + word, word + "a", "a" + word + "b",
            word + "a" + word, "a" + word + "b" + count, "a" + count + "b" + word, word + count,
            "a" + real, "a" + real + "b", "a" + count + "b" + real, word + "a" + real, "a" + big,
            "a" + big + "b" + count, "a" + letter, word + letter, letter + "a" + count, "a" + hasMore,
        };
        System.out.printf("%d %5.2f %-5s %c %,d%n", count, real, word, letter, big);
        System.out.println(new DecimalFormat("#,##0.00").format(real));
        System.out.println(new BigDecimal(BigInteger.valueOf(big).pow(2)));

        List<String> words = new ArrayList<>(Arrays.asList(String.join(" ", joined).split("\\s+")));
        Collections.sort(words);
        words.sort(Comparator.comparing(String::length));
        Map<String, Integer> counts = new TreeMap<>();
        for (String each : words) {
            counts.merge(each.replaceAll("[^a-z]", ""), 1, Integer::sum);
        }
        for (Map.Entry<String, Integer> entry : new LinkedHashMap<>(counts).entrySet()) {
            System.out.println(entry);
        }
        System.out.println(words.stream().filter(it -> !it.isEmpty()).map(String::trim)
                .collect(Collectors.joining(", ")));
        int[] numbers = Arrays.stream("1 2".split(" ")).mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        System.out.println(Arrays.toString(numbers) + Arrays.stream(numbers).sum());
        System.out.println(List.of(new HashSet<>(words), new TreeSet<>(words), new Stack<String>(),
                new LinkedList<>(words), new ArrayDeque<>(words), new PriorityQueue<>(words)));
        Shape square = () -> Math.round(Math.pow(new Random().nextInt(3), 2));
        switch (square.area() > 1 ? Kind.LARGE : Kind.SMALL) {
            case LARGE:
                System.out.println(real);
                break;
            default:
                System.out.println(Double.parseDouble("1.5"));
        }

        try (BufferedReader file = new BufferedReader(new FileReader("Training.java"));
                Scanner again = new Scanner(new File("Training.java"))) {
            PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
            out.println(new StringTokenizer(file.readLine()).nextToken());
            out.println(new BufferedReader(new InputStreamReader(System.in)).readLine());
            out.flush();
            again.nextInt();
        } catch (InputMismatchException expected) {
            expected.printStackTrace();
        }
    }
}
