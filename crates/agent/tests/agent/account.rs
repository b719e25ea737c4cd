use labwright_agent::account::{Bill, Prices, Time, Tokens};

fn bill(model: &str, is_single: bool) -> [Bill; 1] {
    let tokens =
        Tokens { input: 6_348_524, cached: 6_225_792, output: 14_301, ..Tokens::default() };
    [Bill { model: Some(model.into()), tokens, hour_share: 0.0, is_single }]
}

/// The first pyramid trial of Agent as Policy cost 8.168 dollars.
#[test]
fn a_published_trial_costs_what_was_published() {
    let prices = Prices::with("").unwrap();
    for model in ["gpt-6-astra", "gpt-6-astra-2026-09-01"] {
        assert!((prices.cost_usd(&bill(model, false)).unwrap() - 8.168).abs() < 5e-4);
    }
    let long = 2.0 * (1.22732 + 6.225792) + 1.5 * 0.71505;
    assert!((prices.cost_usd(&bill("gpt-6-astra", true)).unwrap() - long).abs() < 1e-6);
    assert_eq!(prices.cost_usd(&bill("gpt-6-astra-mini", false)), None);
}

#[test]
fn a_users_prices_replace_ours_and_bad_ones_are_refused() {
    let prices = Prices::with("[gpt-6-astra]\ninput = 1\noutput = 0").unwrap();
    assert_eq!(prices.cost_usd(&bill("gpt-6-astra", false)), Some(6.348524));
    for (table, cause) in [("input = -1\noutput = 1", "from 0 up"), ("imput = 1", "imput")] {
        assert!(Prices::with(&format!("[mine]\n{table}")).unwrap_err().contains(cause));
    }
}

#[test]
fn time_that_overlaps_is_counted_once() {
    let (robot, tools) = ([[12.0, 18.0], [40.0, 41.0]], [[10.0, 20.0], [15.0, 25.0], [85.0, 99.0]]);
    let time = Time::split(100.0, Some(90.0), &robot, Some(&tools));
    let parts = Time { wall_s: 100.0, model_s: 69.0, tools_s: 14.0, robot_s: 7.0, report_s: 10.0 };
    assert_eq!(time, parts);
}
