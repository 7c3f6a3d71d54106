//! Sensor networks: generated, read and written.
