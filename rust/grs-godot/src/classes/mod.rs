//! The classes that scripts see. Their `///` comments are the editor's help.

mod active_nodes;
mod actor;
mod database;
mod explanation;
mod fact_dictionary;
mod member;
mod mind;
mod object;
mod own_facts;
mod performer;
mod query;
mod reaction;
mod response;
mod social;
mod step;
mod story;
mod system;

pub use actor::GrsActor;
pub use database::GrsDatabase;
pub use fact_dictionary::GrsFactDictionary;
pub use mind::GrsMind;
pub use object::GrsObject;
pub use performer::GrsPerformer;
pub use response::GrsResponse;
pub use social::GrsSocial;
pub use story::GrsStory;
pub use system::GrsSystem;
