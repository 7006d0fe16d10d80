package casegrade;

import java.io.IOException;
import java.lang.annotation.Annotation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests that casegrade asks for with JUnit 5. The arguments are {@code class=file}. */
public final class Junit5 implements TestExecutionListener {
    private final Report report;
    /** By the name of each class. */
    private final Map<String, String> sources = new HashMap<>();
    /** By unique id. A dynamic test has its factory's. */
    private final Map<String, MethodSource> methods = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();

    private Junit5(Report report) {
        this.report = report;
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Report report = new Report();
        Junit5 listener = new Junit5(report);
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        // The report knows of one test under way.
        request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        String only = report.onlyTest();
        for (Map.Entry<Class<?>, String> entry : Report.classes(arguments).entrySet()) {
            listener.sources.put(entry.getKey().getName(), entry.getValue());
            if (only == null) {
                request.selectors(DiscoverySelectors.selectClass(entry.getKey()));
            }
        }
        if (only != null) {
            request.selectors(DiscoverySelectors.selectUniqueId(only));
        }
        LauncherFactory.create().execute(request.build(), listener);
        report.finish();
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        MethodSource inherited = methods.get(test.getParentId().orElse(""));
        methods.put(test.getUniqueId(), source instanceof MethodSource ? (MethodSource) source : inherited);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
        String text = hasFailed ? Report.explain(result.getThrowable().orElseGet(Error::new)) : "";
        MethodSource method = methods.get(test.getUniqueId());
        if (!test.isTest() || method == null) {
            if (hasFailed) {
                report.write("failed", text);
            }
            return;
        }
        boolean hasPassed = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
        String status = hasFailed ? "failed" : hasPassed ? "passed" : "skipped";
        String source = sources.getOrDefault(method.getClassName().split("\\$")[0], ".java");
        String name = Report.name(method.getClassName(), source, method.getMethodName().split("\\[")[0]);
        // Repetitions are numbered, since their own names may give their values away.
        if (methods.get(test.getParentId().orElse("")) != null || method.getMethodName().contains("[")) {
            int count = counts.getOrDefault(source + name, 0) + 1;
            counts.put(source + name, count);
            name += "[" + count + "]";
        }
        report.test(status, text, test.getUniqueId(), source, name, annotations(method));
    }

    private static List<Annotation> annotations(MethodSource method) {
        try {
            return List.of(method.getJavaMethod().getAnnotations());
        } catch (RuntimeException notFound) {
            return List.of();
        }
    }
}
