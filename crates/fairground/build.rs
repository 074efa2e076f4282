fn main() {
    // `include_dir` does not notice a file that is added to a folder.

    println!("cargo::rerun-if-changed=web");
}
