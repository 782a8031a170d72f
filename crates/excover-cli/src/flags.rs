//! The flags that many commands share.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use excover::{Branching, Choice, Engine, Method, Settings, Vectors};

use crate::memory::default_memory;
use crate::report;

// The limits and resources of a search, and how to search.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Limits")]
pub struct RunFlags {
    /// Use this many threads [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=Settings::MAX_THREADS as i64))]
    pub threads: Option<u32>,
    /// Stop after this long, with exit status 3
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Stop after about this many nodes, with exit status 3
    #[arg(long, value_name = "N")]
    pub node_limit: Option<u64>,
    /// Keep the search within this size, such as 500M or 8G [default: a quarter of the machine's, or of the job's]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<usize>,
    /// The seed of all that is random [default: a new one for `sample` and `generate`, else 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Show on standard error what was chosen and why, and the work that it took
    #[arg(long)]
    pub stats: bool,
    /// The same, with the work in ticks and the nodes at each depth
    #[arg(long, hide_short_help = true)]
    pub profile: bool,
    #[command(flatten)]
    pub search: SearchFlags,
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "give a number of seconds, such as 30 or 0.5".into())
}

fn size(text: &str) -> Result<usize, String> {
    let bytes =
        parse_size::Config::new().with_binary().parse_size(text).map_err(|_| "give a size, such as 500M or 8G")?;
    Ok(bytes.try_into().unwrap_or(usize::MAX))
}

impl RunFlags {
    pub fn shows_stats(&self) -> bool {
        self.stats || self.profile
    }

    pub fn threads(&self) -> usize {
        self.threads
            .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), |threads| threads as usize)
    }

    /// The seed of a verb whose result is random. If none was given, it draws one, keeps it for `settings`, and
    /// reports it so that the run can be repeated.
    pub fn seed_or_draw(&mut self) -> u64 {
        *self.seed.get_or_insert_with(|| {
            // The standard library keys its hashers from the system's randomness. 32 bits are short enough to copy.
            let seed = RandomState::new().hash_one(()) >> 32;
            report::note(&format!("seed {seed} (--seed {seed} repeats this run)"));
            seed
        })
    }

    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.threads = self.threads();
        settings.memory = self.memory.unwrap_or_else(default_memory);
        settings.seed = self.seed.unwrap_or(0);
        settings.engine = self.search.engine;
        settings.method = self.search.method;
        settings.branching = self.search.branching;
        settings.batches = self.search.batches.forced();
        settings.look_ahead = self.search.look_ahead.forced();
        settings.preprocess = self.search.preprocess.forced();
        settings.parts = self.search.parts.forced();
        settings.symmetry = self.search.use_symmetry.forced();
        settings.vectors = self.search.vectors;
        settings
    }
}

/// A parser of the words in the library's table.
pub fn choice<T: Choice>() -> impl TypedValueParser<Value = T> {
    let parser =
        PossibleValuesParser::new(T::CHOICES.iter().map(|&(word, _, help)| PossibleValue::new(word).help(help)));
    parser.try_map(|word| T::from_word("it", &word))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Switch {
    Auto,
    On,
    Off,
}

impl Switch {
    fn forced(self) -> Option<bool> {
        (self != Self::Auto).then_some(self == Self::On)
    }
}

// Flags that force what the planner would choose.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Search (none of these changes the answer)")]
pub struct SearchFlags {
    /// The engine
    #[arg(long, default_value = "auto", value_parser = choice::<Engine>())]
    pub engine: Engine,
    /// The method; `memo` and `inclusion-exclusion` only count, and `decomposition` lists no solutions
    #[arg(long, default_value = "auto", value_parser = choice::<Method>(), hide_short_help = true)]
    method: Method,
    /// Which item to branch on
    #[arg(long, value_name = "RULE", default_value = "auto", value_parser = choice::<Branching>(), hide_short_help = true)]
    branching: Branching,
    /// Drop options that would leave some item uncoverable
    #[arg(long, value_name = "WHEN", default_value = "auto", hide_short_help = true)]
    look_ahead: Switch,
    /// Search small subtrees in batches of 512 nodes, with vector instructions
    #[arg(long, value_name = "WHEN", default_value = "auto", hide_short_help = true)]
    batches: Switch,
    /// Simplify the problem first
    #[arg(long, value_name = "WHEN", default_value = "auto", hide_short_help = true)]
    preprocess: Switch,
    /// Solve separately the parts of a problem that share no item
    #[arg(long, value_name = "WHEN", default_value = "auto", hide_short_help = true)]
    parts: Switch,
    /// Find the symmetries, and search only one case of each kind
    #[arg(long = "symmetry", value_name = "WHEN", default_value = "auto", hide_short_help = true)]
    use_symmetry: Switch,
    /// The best vector instructions to use
    #[arg(long, value_name = "KIND", default_value = "avx512", value_parser = choice::<Vectors>(), hide_short_help = true)]
    vectors: Vectors,
}
