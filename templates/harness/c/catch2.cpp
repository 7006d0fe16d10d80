// Runs the tests that casegrade asks for with Catch2, version 2 or 3.
#define CATCH_CONFIG_RUNNER
#include CASEGRADE_FRAMEWORK

#include <cctype>
#include <string>
#include <vector>

#include "report.h"

namespace {

#if CATCH_VERSION_MAJOR >= 3
using Listener = Catch::EventListenerBase;
using Handled = void;
#else
using Listener = Catch::TestEventListenerBase;
using Handled = bool;
#endif

class Reporter : public Listener {
public:
    using Listener::Listener;

    void testCaseStarting(const Catch::TestCaseInfo &test) override {
        name = test.name;
        owner = std::string(test.className);
        file = test.lineInfo.file;
        text.clear();
    }

    Handled assertionEnded(const Catch::AssertionStats &stats) override {
        const Catch::AssertionResult &result = stats.assertionResult;
        if (!result.isOk() && text.empty()) {
            if (result.hasExpandedExpression()) text = "it came to " + result.getExpandedExpression() + "\n";
            if (result.hasExpression()) text = result.getExpressionInMacro() + " failed\n" + text;
            if (result.getResultType() == Catch::ResultWas::ThrewException) text += "an exception was thrown:\n";
            for (const Catch::MessageInfo &info : stats.infoMessages) text += info.message + "\n";
            text += std::string(result.getSourceInfo().file) + ":" + std::to_string(result.getSourceInfo().line);
        }
        return Handled(true);
    }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        const Catch::Counts &counts = stats.totals.testCases;
        const char *status = counts.failed ? "failed" : counts.passed ? "passed" : "skipped";
        casegrade_test(status, text.c_str(), (owner + "\n" + name).c_str(), file.c_str(), name.c_str());
    }

private:
    std::string name, owner, file, text;
};

// Catch2 reads commas, brackets and stars in a name as a filter's.
std::string filter_for(const std::string &id) {
    std::string filter;
    for (const char character : id.substr(id.find('\n') + 1)) {
        if (std::ispunct(static_cast<unsigned char>(character))) filter += '\\';
        filter += character;
    }
    return filter;
}

}  // namespace

CATCH_REGISTER_LISTENER(Reporter)

extern "C" int __wrap_main() {
    std::vector<const char *> arguments = {"tests", "--order", "decl", "--rng-seed", "1", "--out", "/dev/null"};
    const char *only = casegrade_only_test();
    const std::string filter = only ? filter_for(only) : "";
    if (only) arguments.push_back(filter.c_str());
    casegrade_start();
    Catch::Session().run(static_cast<int>(arguments.size()), arguments.data());
    return casegrade_finish();
}
