# Reads scripts as JSON on standard input, and prints what PowerShell's own parser makes of each. It runs none of them.
using namespace System.Management.Automation.Language

# An argument's text, if it is a constant.
function Get-Text($node) {
  if ($node -is [StringConstantExpressionAst]) { return $node.Value }
  if ($node -is [ConstantExpressionAst]) { return $node.Extent.Text }
  if ($node -is [ArrayLiteralAst]) {
    $items = @(foreach ($item in $node.Elements) { , (Get-Text $item) })
    if ($items -notcontains $null) { return $items -join "`u{FDD0}" }
  }
  if ($node -is [CommandParameterAst]) {
    if (-not $node.Argument) { return "-$($node.ParameterName)" }
    $value = Get-Text $node.Argument
    if ($null -ne $value) { return "-$($node.ParameterName):$value" }
  }
  return $null
}

function Get-Reading($script) {
  $faults = $null
  $tree = [Parser]::ParseInput($script, [ref]$null, [ref]$faults)
  $commands = foreach ($command in $tree.FindAll({ $args[0] -is [CommandAst] }, $true)) {
    if ($command.CommandElements[0] -is [ScriptBlockExpressionAst]) { continue }
    $files = $command.Redirections.Where({ $_ -is [FileRedirectionAst] })
    @{
      source = $command.Extent.Text
      words = @(foreach ($element in $command.CommandElements) { , (Get-Text $element) })
      writes = @(foreach ($file in $files) { , (Get-Text $file.Location) })
    }
  }
  @{ isValid = $faults.Count -eq 0; commands = @($commands) }
}

function Get-Parameters($name) {
  $command = Get-Command $name
  foreach ($parameter in $command.Parameters.Values) {
    @{
      spellings = @($parameter.Name) + $parameter.Aliases
      isSwitch = $parameter.SwitchParameter
      positions = @($parameter.ParameterSets.Values.Position)
    }
  }
}

$asked = [Console]::In.ReadToEnd() | ConvertFrom-Json
$parameters = @{}
foreach ($name in $asked.cmdlets) { $parameters[$name] = @(Get-Parameters $name) }
$aliases = @{}
foreach ($alias in Get-Alias) { $aliases[$alias.Name.ToLower()] = $alias.Definition.ToLower() }
$readings = @(foreach ($script in $asked.scripts) { Get-Reading $script })
@{ readings = $readings; parameters = $parameters; aliases = $aliases } |
  ConvertTo-Json -Depth 9 -Compress -EscapeHandling EscapeNonAscii
