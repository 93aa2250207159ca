//! Keeping work: as a project file, as a report, and on this device.

mod device;
mod offers;
mod screen;
mod work;

pub use device::Device;
pub use offers::{Consent, KeptWorks};
pub use screen::ReportScreen;
pub use work::{Leftovers, open_project};
