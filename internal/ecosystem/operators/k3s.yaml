"*.helm.cattle.io":
  installs-kinds: true
