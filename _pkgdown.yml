template:
  bootstrap: 5

reference:
  - title: Start here
    desc: Enough to set a study up, run it, and read the answer.
    contents:
      [gi_study, gi_space, parameters, gi_candidates, gi_suggest, gi_observe,
       gi_run, gi_status, gi_best, gi_trials, plot.gi_problem, gi_dashboard]
  - title: Describe a real experiment
    contents: [gi_mixture, cost_setup, cost_learned, gi_import]
  - title: Mend and steer
    contents:
      [gi_correct, gi_withdraw, gi_cancel, gi_update, gi_what_if, gi_copy]
  - title: Read and report
    contents:
      [summary.gi_problem, gi_shortfall, gi_front, gi_effects,
       predict.gi_study, as.data.frame.gi_problem, gi_report]
  - title: Find the best model on a benchmark
    contents:
      [gi_race, stop_confident, gi_leaderboard, gi_versus, summary.gi_race,
       gi_simulate_scores]
  - title: Pause and resume training runs
    contents: [gi_curves, gi_runs]
  - title: Open Pandora's boxes
    contents: [gi_boxes, box_kinds, gi_expected_value]
  - title: Keep and share the work
    contents:
      [gi_read, gi_write, gi_store, gi_open, gi_pending, gi_version,
       gi_dashboard_ui]
  - title: Change the model or the rules
    contents:
      [gi_surrogate, surrogate_custom, prior_normal, acquisition, stopping,
       other_stopping, stop_recommended, pacing, race_baselines]
  - title: Work from other packages
    contents:
      [gittins_mlr3, tune_gittins, gi_optim, gi_chat_evaluator, gi_as_space,
       gi_study_of]
  - title: Compare methods
    contents: [gi_compare, gi_task, gi_regret]
  - title: The mathematics
    contents:
      [gi_index, gi_index_discrete, gi_stage_table, gi_chain_index,
       gi_beta_table, gi_gp, predict.gi_gp]
  - title: Options, errors and upgrading
    contents: [gittinsopt-package]
