//! What the program says about itself.

use crate::program::fairground;

#[test]
fn every_command_has_examples_and_completions() {
    let (help, script) = (fairground("--help").ok().out, fairground("completions bash").ok().out);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands: Vec<_> = names.flat_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"odds") && commands.contains(&"audit"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = fairground(&format!("{command} --help")).ok().out;
        let (_, examples) = help.split_once("Examples:").unwrap_or_else(|| panic!("{help}"));
        assert!(examples.contains(&format!("fairground {command}")), "{help}");
        assert!(script.contains(&format!("fairground,{command})")), "{command}");
    }
}
