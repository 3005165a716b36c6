"*.cilium.io":
  makes-more: never
