fn main() -> std::process::ExitCode {
    gridrule::cli::main()
}
