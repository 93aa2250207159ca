//! Tail probabilities and quantiles.

use std::f64::consts::{PI, SQRT_2};

use statrs::distribution::{ContinuousCDF, DiscreteCDF, Hypergeometric, StudentsT};
use statrs::function::{beta::beta_reg, erf::erfc_inv};

pub fn normal_quantile(probability: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * probability)
}

pub fn normal_two_sided(z: f64) -> f64 {
    libm::erfc(z.abs() / SQRT_2)
}

/// The two-sided p-value of a Pearson or Spearman correlation among `pairs` pairs, by the t approximation.
pub fn correlation_p(r: f64, pairs: usize) -> f64 {
    if pairs < 3 || r.is_nan() { f64::NAN } else { TTest::new(pairs - 2).p_of_share(r * r) }
}

/// The chance that two random subsets of these sizes, out of `all` things, have at least `shared` in common.
pub fn overlap_p(all: usize, [first, second]: [usize; 2], shared: usize) -> f64 {
    let Some(fewer) = shared.checked_sub(1) else { return 1.0 };
    let distribution = Hypergeometric::new(all as u64, first as u64, second as u64);
    distribution.map_or(f64::NAN, |distribution| distribution.sf(fewer as u64).min(1.0))
}

/// Student's t-test, made once for its degrees of freedom because a scan asks for millions of p-values.
///
/// With `w = ln(1 + t²/ν)` and `T = ν/2 − 1/4`, the tail is proportional to the integral from `w` of
/// `exp(−Tv) (2 sinh(v/2))^(−1/2)`. Expanding the second factor turns that into a short sum of incomplete gamma
/// functions, several times faster than the continued fraction, which is kept for small `ν` and huge `t`.
pub struct TTest {
    freedom: f64,
    rate: f64,
    weights: [f64; 6],
}

/// The series of `(sinh(v/2) / (v/2))^(−1/2)` in `v²`.
const SERIES: [f64; 6] =
    [1.0, -1.0 / 48.0, 1.0 / 2560.0, -61.0 / 7741440.0, 1261.0 / 7431782400.0, -79.0 / 20761804800.0];

impl TTest {
    pub fn new(freedom: usize) -> Self {
        let freedom = freedom as f64;
        let rate = freedom / 2.0 - 0.25;
        let weights = std::array::from_fn(|term| SERIES[term] / rate.powi(2 * term as i32));
        let mut test = Self { freedom, rate, weights };
        let whole = test.integral(0.0);
        test.weights = weights.map(|weight| weight / whole);
        test
    }

    pub fn p(&self, t: f64) -> f64 {
        self.p_of_share(1.0 / (1.0 + self.freedom / (t * t)))
    }

    /// The two-sided p-value of a term that explains this share of the remaining variance.
    #[inline]
    pub fn p_of_share(&self, share: f64) -> f64 {
        if self.freedom >= 30.0 && share < 0.5 {
            self.integral(-libm::log1p(-share) * self.rate).min(1.0)
        } else if share.is_nan() {
            f64::NAN
        } else {
            beta_reg(self.freedom / 2.0, 0.5, (1.0 - share).clamp(0.0, 1.0))
        }
    }

    /// The multiple of the standard error on each side of a 95% confidence interval.
    pub fn half_width(&self) -> f64 {
        StudentsT::new(0.0, 1.0, self.freedom).map_or(f64::NAN, |distribution| distribution.inverse_cdf(0.975))
    }

    #[inline]
    fn integral(&self, u: f64) -> f64 {
        let root = u.sqrt();
        let mut gamma = libm::erfc(root);
        let mut edge = root * libm::exp(-u) / PI.sqrt();
        let mut order = 0.5;
        let mut sum = self.weights[0] * gamma;
        for weight in &self.weights[1..] {
            gamma = (order + 1.0) * (order * gamma + edge) + edge * u;
            edge *= u * u;
            order += 2.0;
            sum += weight * gamma;
        }
        sum
    }
}
