"*.operators.coreos.com":
  installs-kinds: true
