//! No output replaces an input, and a recording replaces only a recording.

use crate::program::Folder;

const NETLIST: &str = "Divider\nV1 a 0 5\n.include parts.svg\n.tran 1m 5m\n";

#[test]
fn an_output_never_replaces_what_the_command_reads() {
    let folder = Folder::new()
        .with("net.cir", NETLIST)
        .with("parts.svg", "R1 a 0 1k\n")
        .with("game.svg", "players p\npay d6 to p\n")
        .with("tally.html", "1\n2\n2\n1\n")
        .with("light.vcd", ":06000000259A2D9AFFCFA6\n:00000001FF\n")
        .with("sub/keep", "");
    folder.run("run led-die --rounds 1 --record moves.txt").ok();
    folder.run("solve kuhn-poker --save best.strategy").ok();
    std::fs::hard_link(folder.path("moves.txt"), folder.path("hard.txt")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("moves.txt", folder.path("soft.txt")).unwrap();
    for (line, input) in [
        ("run led-die --script moves.txt --record moves.txt", "moves.txt"),
        ("run led-die --script moves.txt --rounds 1e9 --record sub/../moves.txt", "moves.txt"),
        #[cfg(unix)]
        ("run led-die --script hard.txt --record moves.txt", "moves.txt"),
        #[cfg(unix)]
        ("run led-die --script soft.txt --record moves.txt", "moves.txt"),
        #[cfg(unix)]
        ("run led-die --script moves.txt --record soft.txt", "soft.txt"),
        ("run light.vcd --seconds 1 --vcd light.vcd", "light.vcd"),
        ("solve kuhn-poker --against best.strategy --save ./best.strategy", "best.strategy"),
        ("solve kuhn-poker --strategy best.strategy --save best.strategy", "best.strategy"),
        ("circuit net.cir --plot parts.svg", "parts.svg"),
        ("odds game.svg --plot game.svg", "game.svg"),
        ("simulate game.svg --rounds 1e15 --plot game.svg", "game.svg"),
        ("match game.svg --rounds 3 --plot game.svg", "game.svg"),
        ("audit tally.html --expect d2 --report tally.html", "tally.html"),
    ] {
        let before = folder.read(input);
        assert_eq!(folder.run(line).fails(2, "which this command reads").out, "", "{line}");
        assert_eq!(folder.read(input), before, "{line}");
    }
    folder.run("run led-die --script moves.txt --record copy.txt").ok();
}

#[test]
#[cfg(unix)]
fn an_output_never_replaces_the_file_that_is_standard_input() {
    let folder = Folder::new().with("tally.html", "1\n2\n2\n1\n");
    let mut audit = folder.command("audit - --expect d2 --report tally.html");
    let done = audit.stdin(std::fs::File::open(folder.path("tally.html")).unwrap()).output();
    assert_eq!(done.unwrap().status.code(), Some(2));
    assert_eq!(folder.read("tally.html"), "1\n2\n2\n1\n");
}

#[test]
fn a_recording_replaces_any_other_recording() {
    let folder = Folder::new().with("moves.txt", "");
    for flags in [
        "hot-slot --rounds 2",
        "hot-slot --do 'at 1 s press button; insert slot3; switch power off; cycle power; reseed 4'",
        "believe-it-or-not --rounds 1 --do 'press reset' --set person.timing_error=0s",
        "tin-can-alley --seconds 2.25 --do \"type 'a; b'\"",
        "led-die --seconds 1",
        "led-die --rounds 1",
    ] {
        let before = folder.read("moves.txt");
        folder.run(&format!("run {flags} --record moves.txt")).ok();
        assert_ne!(folder.read("moves.txt"), before);
    }
}

#[test]
fn a_recording_replaces_nothing_that_a_person_wrote() {
    let folder = Folder::new();
    folder.run("run led-die --rounds 2 --record moves.txt").ok();
    let recorded = folder.read("moves.txt");
    for text in [
        "Buy more LEDs\n",
        "\n",
        "at 1 s press roll\n",
        "hold roll for 0.25 s; wait 1 s\n",
        "wait 1 s\nhold roll for 0.25 s\nwait 0.5 s\n",
        "hold roll\nwait 1 s\nrelease roll\nwait 1 s\n",
        &format!("# The one that rolls two sixes\n{recorded}"),
        &format!("{recorded}look\n"),
    ] {
        let folder = Folder::new().with("mine.txt", text);
        folder.run("run led-die --rounds 1e9 --record mine.txt").fails(2, "not a recorded script");
        assert_eq!(folder.read("mine.txt"), text);
    }
}
