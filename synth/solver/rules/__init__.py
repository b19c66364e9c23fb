"""The rules of deduction, one kind a file. `synth.solver.rule` says what a rule is."""
