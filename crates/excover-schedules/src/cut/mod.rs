//! Cutting stock.
