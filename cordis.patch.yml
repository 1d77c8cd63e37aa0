# Every key and its default: docs/config.md. A row in your profile's patch replaces this whole `config`.
- insert:
    - id: pacer
      name: dsh-pacer
      config:
        introspect:
          enabled: true
        approval:
          enabled: true
        summary:
          enabled: true
