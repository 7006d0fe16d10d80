fn main() -> std::process::ExitCode {
    casegrade::run()
}
