//! Machine files, their panels, and a simulated person to play them.
