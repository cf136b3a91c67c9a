"""Where workers come from. Each provider sits behind `base.Provider`; `registry` finds them by name."""
