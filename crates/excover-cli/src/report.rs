//! Messages on standard error: in colour on a terminal, and never a reason to fail.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use excover::Stats;
use excover::format::Diagnostic;

/// A plain line.
pub fn note(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn error(message: &str) {
    note(&Renderer::styled().render(&[Group::with_title(Level::ERROR.primary_title(message))]));
}

pub fn input_error(file: &str, diagnostic: &Diagnostic) {
    quote(Level::ERROR, file, diagnostic);
}

pub fn input_warning(file: &str, diagnostic: &Diagnostic) {
    quote(Level::WARNING, file, diagnostic);
}

/// Shows the line, with a mark under the part at fault.
fn quote(level: Level<'_>, file: &str, diagnostic: &Diagnostic) {
    const LONGEST: usize = 300;
    let mut message: String = diagnostic.message.chars().take(LONGEST).collect();
    if message.len() < diagnostic.message.len() {
        message.push_str("...");
    }
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(help));
    if diagnostic.line == 0 {
        let title = level.primary_title(format!("{file}: {message}"));
        return note(&Renderer::styled().render(&[Group::with_title(title).elements(help)]));
    }
    // An empty line has no place to point at.
    let line = format!("{} ", diagnostic.source_line);
    let mark = AnnotationKind::Primary.span(diagnostic.span.clone());
    let snippet = Snippet::source(&line).path(file).line_start(diagnostic.line).annotation(mark);
    let group = level.primary_title(message).element(snippet);
    note(&Renderer::styled().render(&[group.elements(help)]));
}

/// What `--stats` shows, and `--profile` with it.
pub fn stats(stats: &Stats, seconds: f64, with_profile: bool) {
    let mut lines = vec![format!("engine:   {}", stats.method)];
    lines.extend(stats.decisions.iter().map(|decision| format!("plan:     {decision}")));
    let planning = 100.0 * stats.planning_ticks as f64 / stats.ticks.max(1) as f64;
    lines.push(format!("nodes:    {}", stats.nodes));
    lines.push(format!("threads:  {}", stats.threads));
    lines.push(format!("time:     {seconds:.3} s; {planning:.0}% of the search went into planning"));
    if with_profile {
        lines.push(format!("work:     {} ticks", stats.ticks));
        add_profile(&stats.profile, &mut lines);
    }
    note(&lines.join("\n"));
}

fn add_profile(profile: &[u64], lines: &mut Vec<String>) {
    const DEEPEST: usize = 200;
    // A very deep profile is shown in bands of several depths.
    let band = profile.len().div_ceil(DEEPEST).max(1);
    let bands: Vec<u64> = profile.chunks(band).map(|nodes| nodes.iter().sum()).collect();
    if let Some(&widest) = bands.iter().max().filter(|&&widest| widest > 0) {
        lines.push(format!("{:>8} {:>14}", "depth", "nodes"));
        for (place, &nodes) in bands.iter().enumerate() {
            let bar = "#".repeat((40.0 * nodes as f64 / widest as f64).ceil() as usize);
            lines.push(format!("{:>8} {nodes:>14} {bar}", place * band + 1).trim_end().into());
        }
    }
}
