package main

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/settings"
)

func newCompletionCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the completion script for bash, zsh, fish or powershell",
		Example: `  source <(slipway completion bash)
  slipway completion zsh > "${fpath[1]}/_slipway"
  slipway completion fish > ~/.config/fish/completions/slipway.fish`,
		ValidArgs: shells,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("completion takes one shell: bash, zsh, fish or powershell")
			}
			if err := settings.OneOf(args[0], shells); err != nil {
				return err
			}
			root := command.Root()
			return printWhole(command, map[string]render{
				"bash":       func(w io.Writer) error { return root.GenBashCompletionV2(w, true) },
				"zsh":        root.GenZshCompletion,
				"fish":       func(w io.Writer) error { return root.GenFishCompletion(w, true) },
				"powershell": root.GenPowerShellCompletionWithDesc,
			}[args[0]])
		},
	}
}

// offer has the shell complete a flag with its choices.
func offer(command *cobra.Command, flag string, choices []string) {
	completeWith(command, flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func completeWith(command *cobra.Command, flag string, complete cobra.CompletionFunc) {
	// It fails only for a flag that does not exist, which the completion test would show.
	_ = command.RegisterFlagCompletionFunc(flag, complete)
}

func completeRules(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	rules, _ := builtInNames()
	return rules, cobra.ShellCompDirectiveNoFileComp
}

func completeRulesAndPacks(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	rules, packs := builtInNames()
	return slices.Concat(packs, rules), cobra.ShellCompDirectiveNoFileComp
}

func builtInNames() (rules, packs []cobra.Completion) {
	families, _ := loadAnalyzers(nil, nil)
	packs = []string{settings.AllRules}
	for _, family := range families {
		for _, rule := range family.Rules {
			if rules = append(rules, cobra.CompletionWithDesc(rule.Name, rule.Summary)); rule.Pack != "" && !slices.Contains(packs, rule.Pack) {
				packs = append(packs, rule.Pack)
			}
		}
	}
	return rules, packs
}
