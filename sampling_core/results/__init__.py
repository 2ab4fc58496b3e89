"""What every sampler's trace offers: samples, estimates, a summary, and a way into ArviZ."""
