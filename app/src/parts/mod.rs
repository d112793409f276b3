//! Components and browser plumbing that pages share.

mod address;
mod awaited;
mod bound;
mod changes;
mod chart;
mod checked;
mod copyable;
mod dialog;
mod differences;
mod events_table;
mod fact_changes;
mod failed_run;
mod fields;
mod follow;
mod form_dialog;
mod formula;
mod grid;
mod held_loads;
mod icon;
mod kept_file;
mod leaving;
mod listing;
mod loads_table;
mod saving_file;
mod series_editor;
mod series_view;
mod sheet;
mod sparkline;
mod table_changes;
mod time;
mod title;
mod type_editor;
mod values;

pub use self::address::Address;
pub use self::awaited::{Alert, awaited, failed};
pub use self::bound::Bound;
pub(crate) use self::bound::part;
pub use self::changes::{Changes, kept_cell};
pub use self::chart::Chart;
pub use self::checked::{Checks, Fault, NameField, PickField, TemplateField};
pub use self::copyable::{Copyable, site_url};
pub use self::dialog::{Dialog, download_footer};
pub use self::differences::{Differences, SettingList, change_row};
pub use self::events_table::events_table;
pub use self::fact_changes::FactChanges;
pub use self::failed_run::failed_run;
pub use self::fields::{
    Area, Check, Credential, Day, Folded, Pick, RemoveButton, Text, YamlArea, choice, listed,
    optional_number, whole_number,
};
pub use self::follow::{Followed, follow, sleep, spawn_while, ticking};
pub use self::form_dialog::{FormDialog, Task, editors_opener, opener, submission, task};
pub use self::formula::Formula;
pub use self::grid::{column_class, row_cells};
pub use self::held_loads::HeldLoads;
pub use self::icon::{Icon, Restricted};
pub use self::kept_file::{KeptFile, file_cell};
pub use self::leaving::{ask_before_leaving, may_leave};
pub use self::listing::{
    ListPager, Pager, Search, SortBy, Tabs, list_query, list_table, loader_filter,
};
pub use self::loads_table::{LoadsTable, load_link};
pub use self::saving_file::save_csv;
pub use self::series_editor::{ExpressionHelp, SeriesEditor, calendar_choice, first_series};
pub use self::series_view::{SeriesList, SeriesView};
pub use self::sheet::{Line, SheetView, TINTS};
pub use self::sparkline::Sparkline;
pub use self::table_changes::table_changes;
pub use self::time::Time;
pub use self::title::Title;
pub use self::type_editor::{TypeEditor, kind_title};
pub use self::values::{PropertyList, rounded, value_cell, value_text};
