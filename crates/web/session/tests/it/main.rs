//! A session as the page drives it: through JSON.

mod builder;
mod builds;
mod compare;
mod data;
mod designer;
mod editing;
mod editors;
mod embed;
mod explore;
mod files;
mod inspect;
mod link;
mod long_lists;
mod message_boxes;
mod page;
mod panels;
mod playback;
mod project;
mod properties;
mod running;
mod saved_runs;
mod sensitive;
mod task_texts;
mod tours;
mod variables;
mod what_ifs;
