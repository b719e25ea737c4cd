//! Plain data: reagents, labware, scenes and their variation, and Truth.
