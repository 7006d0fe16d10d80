// Runs the tests that casegrade asks for with GoogleTest.
#include CASEGRADE_FRAMEWORK

#include <map>
#include <string>

#include "report.h"

namespace {

class Reporter : public testing::EmptyTestEventListener {
    void OnTestEnd(const testing::TestInfo &test) override {
        const testing::TestResult &result = *test.result();
        std::string text;
        for (int at = result.total_part_count() - 1; at >= 0; at--) {
            const testing::TestPartResult &part = result.GetTestPartResult(at);
            if (!part.failed()) continue;
            text = part.summary();
            if (part.file_name()) text += "\n" + std::string(part.file_name()) + ":" + std::to_string(part.line_number());
        }
        const char *status = result.Failed() ? "failed" : result.Passed() ? "passed" : "skipped";
        const std::string id = std::string(test.test_suite_name()) + "." + test.name();
        std::string name = id;
        // Parameters are numbered, since their own names may give their values away.
        if (test.value_param()) {
            name.erase(name.rfind('/'));
            name += "[" + std::to_string(++counts[name]) + "]";
        }
        casegrade_test(status, text.c_str(), id.c_str(), test.file(), name.c_str());
    }

    std::map<std::string, int> counts;
};

}  // namespace

extern "C" int __wrap_main(int count, char **arguments) {
    testing::GTEST_FLAG(also_run_disabled_tests) = count > 1;
    if (const char *only = casegrade_only_test()) testing::GTEST_FLAG(filter) = only;
    testing::InitGoogleTest(&count, arguments);
    testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Reporter);
    casegrade_start();
    static_cast<void>(RUN_ALL_TESTS() == 0);
    return casegrade_finish();
}
