//! A structure written out with all of its parts, as a design is in a save.

use crate::{Part, Structure};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

impl Serialize for Structure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.parts().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Structure {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parts = Vec::<Part>::deserialize(deserializer)?;
        Self::check(&parts).then(|| Self::new(parts)).ok_or_else(|| de::Error::custom("its parts do not fit together"))
    }
}

impl PartialEq for Structure {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}
