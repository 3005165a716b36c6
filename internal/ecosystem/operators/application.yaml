"*.app.k8s.io":
  makes-more: never
