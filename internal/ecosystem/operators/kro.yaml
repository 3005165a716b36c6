"*.kro.run":
  installs-kinds: true
