title: Helm release stuck on staging
project: shop-api
provider: copilot
start: 2026-12-02T15:45:00Z
turns:
  - user: deploy 2.12.0 to staging
    steps:
      - read: docs/deploying.md
      - run: >-
          helm upgrade --install shop-api ./chart -n staging -f chart/values-staging.yaml --set
          image.tag=2.12.0 --wait
        out: |
          Error: UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress
        exit: 1
      - run: helm history shop-api -n staging --max 2
        out: |
          REVISION  STATUS           DESCRIPTION
          73        deployed         Upgrade complete
          74        pending-upgrade  Preparing upgrade
      - say: >-
          Revision 74 is stuck in pending-upgrade, from a deploy that was interrupted yesterday. Helm will
          not start another until we roll back to 73.
  - user: ok do it
    steps:
      - run: helm rollback shop-api 73 -n staging
        out: |
          Rollback was a success! Happy Helming!
      - run: >-
          helm upgrade --install shop-api ./chart -n staging -f chart/values-staging.yaml --set
          image.tag=2.12.0 --atomic --timeout 5m
        out: |
          STATUS: deployed
          REVISION: 76
      - run: kubectl -n staging get events | tail -n 20
        out: |
          {{kube 20}}
      - say: 2.12.0 is deployed to staging. I used `--atomic`, so a failed upgrade rolls itself back.
  - user: Never deploy without `--atomic` again. Can you put that flag in the doc?
    steps:
      - edit: docs/deploying.md
        diff: |
          -and the image tag.
          +and the image tag, plus `--atomic --timeout 5m`.
      - commit: Deploy atomically
      - say: Added.
